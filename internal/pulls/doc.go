// Package pulls takes tasks to pull requests, and brings what CI and reviewers say
// back to their agents. It alone pushes, or writes to a forge.
package pulls
