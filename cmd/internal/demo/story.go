package demo

const introduction = `This demo runs real commands in a throwaway repository, and shows their real output.
Its workers are shell scripts that stand in for coding agents: no agent, key or network is used.`

const farewell = `The throwaway repository is deleted. In one of your own, try: git deckent run "Fix the failing test"`

var story = []step{
	{"Three tasks: the second builds on the first, and the third will claim a success that it has not earned.", "git deckent plan", 0},
	{"A project's commands run only once you have accepted them.", "git deckent trust", 0},
	{"Each task gets a branch and a worktree. The check decides the verdict, not the worker.", "git deckent start", 1},
	{"The second task started with the first one's code, and its review shows only its own work.", "git deckent review 001-002", 0},
	{"The third said DONE. The evidence says otherwise.", "git deckent review 001-003 --stat", 0},
	{"A bare clean removes nothing that has not landed.", "git deckent clean", 0},
	{"Throwing work away takes an explicit word, and even that can be undone.", "git deckent clean 001-003 --discard", 0},
	{"", "git deckent restore 001-003", 0},
	{"The passing tasks are checked together, and only then does main move.", "git deckent land sprint-001", 0},
	{"", "git log --oneline", 0},
	{"Now a bare clean has something to remove.", "git deckent clean", 0},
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
