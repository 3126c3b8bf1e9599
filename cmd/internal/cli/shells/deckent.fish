# Completion for git deckent in fish, and the function deckent-cd.

function deckent-cd --description "Change into a task's worktree"
    set -l dir (git deckent path $argv); and cd $dir
end

# Prints where "deckent" stands on a command line of git's.
function __deckent_in_git
    set -l words (commandline -opc)
    set -l at 2
    while string match -q -- '-*' "$words[$at]"
        contains -- $words[$at] -C -c; and set at (math $at + 1)
        set at (math $at + 1)
    end
    test "$words[$at]" = deckent; and echo $at
end

function __deckent_complete
    set -l words (commandline -opc)
    set -l typed (commandline -ct)
    switch $words[1]
        case git
            set -e words[1..(__deckent_in_git)]
        case deckent-cd
            set words[1] path
        case '*'
            set -e words[1]
    end
    set -l flag (string match -r -- '^--[^=]*=' "$typed")
    set -l found (git deckent __complete -- $words "$typed" 2>/dev/null)
    if set -q found[1]
        printf '%s\n' "$flag"$found
    else
        __fish_complete_path "$typed"
    end
end

complete -c git-deckent -c deckent -c deckent-cd -f -a '(__deckent_complete)'
complete -c git -n '__deckent_in_git >/dev/null' -f -a '(__deckent_complete)'
