package cli

func projectCommands() []command { return nil }
