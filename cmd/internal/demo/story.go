package demo

const introduction = `This demo runs real commands in a throwaway repository, and shows their real output.
Its workers are shell scripts that stand in for coding agents: no agent, key or network is used.`

const farewell = `The throwaway repository is deleted. In one of your own, try: git deckent run "Fix the failing test"`

var story = []step{
	{remark: "Three tasks: the second builds on the first, and the third will claim a success that it has not earned.", command: "git deckent plan"},
	{remark: "A project's commands run only once you have accepted them.", command: "git deckent trust"},
	{remark: "Each task gets a branch and a worktree. The check decides the verdict, not the worker.", command: "git deckent start", status: 1},
	{remark: "The second task started with the first one's code, and its review shows only its own work.", command: "git deckent review 001-002"},
	{remark: "The third said DONE. The evidence says otherwise.", command: "git deckent review 001-003 --stat"},
	{remark: "A bare clean removes nothing that has not landed.", command: "git deckent clean"},
	{remark: "Throwing work away takes an explicit word, and even that can be undone.", command: "git deckent clean 001-003 --discard"},
	{command: "git deckent restore 001-003"},
	{remark: "The passing tasks are checked together, and only then does main move.", command: "git deckent land sprint-001"},
	{command: "git log --oneline"},
	{remark: "Now a bare clean has something to remove.", command: "git deckent clean"},
}

var files = map[string]string{
	"DIRECTIVES.md": `# A small shop

## Task 1: Add a discount
- Files: discount.sh

## Task 2: Show the discount on the receipt
- Files: receipt.sh
- Dependencies: Task 1

## Task 3: Simplify the total
- Files: total.sh
`,
	"deckent.toml": `agent = "script"
max_fix_retries = 0

[checks]
test = "sh test.sh"

[agents.script]
command = ["sh", "worker.sh"]
`,
	"total.sh": "total() { echo $(($1 * $2)); }\n",
	"receipt.sh": `. ./total.sh
echo "3 items at 20: $(total 3 20)"
`,
	"test.sh": `. ./total.sh
sh receipt.sh >/dev/null || exit 1
[ "$(total 3 20)" = 60 ] || { echo "total 3 20: got $(total 3 20), want 60"; exit 1; }
`,
	"worker.sh": `case $DECKENT_TASK_ID in
*-001) echo 'discount() { echo $(($1 * 90 / 100)); }' >discount.sh ;;
*-002) printf '%s\n' '. ./total.sh' '. ./discount.sh' 'echo "3 items at 20, less a tenth: $(discount $(total 3 20))"' >receipt.sh ;;
*-003) echo 'total() { echo $(($1 + $2)); }' >total.sh ;;
esac
echo '{"selfAssessment": "DONE", "notes": "All tests pass."}' >"$DECKENT_RESULT_FILE"
`,
}
