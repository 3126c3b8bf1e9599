package state

import "fmt"

// Refusal is an error that the user can act on: what happened, and what to
// type next.
type Refusal struct {
	// What and Next keep their formats apart from their values, so that a
	// front end can translate them.
	What, Next Message
	// Kind is what errors.Is finds in it, such as ErrNotFound or ErrBusy. It may be nil.
	Kind error
}

// Message is a text for the user.
type Message struct {
	Format string
	Args   []any
}

// Say makes a message from a format in the manner of fmt.Sprintf.
func Say(format string, args ...any) Message { return Message{format, args} }

func (m Message) String() string { return fmt.Sprintf(m.Format, m.Args...) }

// Refuse makes a refusal from a format in the manner of fmt.Sprintf.
func Refuse(format string, args ...any) *Refusal {
	return &Refusal{What: Say(format, args...)}
}

// WithHint says what to do next.
func (r *Refusal) WithHint(format string, args ...any) *Refusal {
	r.Next = Say(format, args...)
	return r
}

// Because gives the refusal a kind that errors.Is can test for.
func (r *Refusal) Because(kind error) *Refusal {
	r.Kind = kind
	return r
}

func (r *Refusal) Error() string { return r.What.String() }

// Hint says what to do next, or is empty.
func (r *Refusal) Hint() string { return r.Next.String() }

func (r *Refusal) Unwrap() error { return r.Kind }
