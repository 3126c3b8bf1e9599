package cli

func workerCommands() []command { return nil }
