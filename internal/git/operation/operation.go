// Package operation names what gitops finds in progress in a checkout, where code must tell it from the rest.
package operation

// IndexLocked is any git command that holds the index's lock. Unlike a merge or a rebase, it ends by itself.
const IndexLocked = "command holding index.lock"
