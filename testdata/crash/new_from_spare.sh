. "$SCENARIOS/new.sh"

# A copied spare would count as touched, so each trial makes its own, of an older commit.
before_each() {
	git-deckent warm 1
	echo newer >src/c
	git commit -qm Newer src/c
}

tender_spots() {
	echo 'kill-git ^git reset.*: write .*/src/c$'
}
