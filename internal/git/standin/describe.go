package standin

// Describe says what the commit is, as in "the branch try".
func (k Kept) Describe() string {
	if k.IsBranch {
		return "the branch " + k.What
	}
	return k.What
}
