version: "2"

linters:
  default: standard
  enable:
    - copyloopvar
    - depguard
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars

  exclusions:
    presets:
      - std-error-handling
    rules:
      # forbidigo is for the front ends alone.
      - linters: [forbidigo]
        path-except: ^cmd/internal/(cli|tui|tmux|show|httpapi|mcp)/
      - linters: [forbidigo]
        path: _test\.go$

  settings:
    # A front end may name the types of state and config, but reads and writes neither.
    forbidigo:
      analyze-types: true
      forbid:
        - pattern: ^state\.(Store|OpenStore|Cached)\b
          msg: a front end reaches the store only through cmd/internal/ops
        - pattern: ^config\.(Load|Set|SetAll|CopyPlugin)$
          msg: a front end reaches the settings only through cmd/internal/ops

    nolintlint:
      require-explanation: true
      require-specific: true

    revive:
      rules:
        - name: context-as-argument
          arguments:
            - allowTypesBefore: "*testing.T,testing.TB"
        - name: dot-imports
        - name: error-naming
        - name: error-return
        - name: error-strings
        - name: exported
          arguments: [disableStutteringCheck]
        - name: indent-error-flow
        - name: package-comments
        - name: receiver-naming
        - name: superfluous-else
        - name: unexported-return
        - name: var-naming
          arguments: [[], [], [{ skipPackageNameChecks: true }]]

    # The layers, from the bottom up. Each may import only those before it.
    depguard:
      rules:
        gitops:
          list-mode: lax
          files:
            - "${base-path}/gitops/**"
            - "!$test"
          allow:
            - github.com/git-deckent/git-deckent/internal/errcode
            - github.com/git-deckent/git-deckent/internal/debuglog
            - github.com/git-deckent/git-deckent/gitops
            - github.com/git-deckent/git-deckent/internal/git/
            - github.com/git-deckent/git-deckent/internal/gitcmd
          deny: &upward
            - pkg: github.com/git-deckent/git-deckent/
              desc: a package may import only the layers below it
        git-operations:
          list-mode: lax
          files:
            - "${base-path}/internal/git/**"
            - "!$test"
          allow:
            - github.com/git-deckent/git-deckent/internal/errcode
            - github.com/git-deckent/git-deckent/internal/debuglog
            - github.com/git-deckent/git-deckent/gitops
            - github.com/git-deckent/git-deckent/internal/git/
            - github.com/git-deckent/git-deckent/internal/gitcmd
          deny: *upward
        state:
          list-mode: lax
          files:
            - "${base-path}/state/**"
            - "!$test"
          allow:
            - github.com/git-deckent/git-deckent/internal/errcode
            - github.com/git-deckent/git-deckent/internal/debuglog
            - github.com/git-deckent/git-deckent/internal/devcontainer
            - github.com/git-deckent/git-deckent/state
          deny: *upward
        landed:
          list-mode: lax
          files:
            - "${base-path}/internal/landed/**"
            - "!$test"
          allow:
            - github.com/git-deckent/git-deckent/internal/errcode
            - github.com/git-deckent/git-deckent/internal/debuglog
            - github.com/git-deckent/git-deckent/gitops
            - github.com/git-deckent/git-deckent/internal/git/
            - github.com/git-deckent/git-deckent/state
          deny: *upward
        review:
          list-mode: lax
          files:
            - "${base-path}/review/**"
            - "!$test"
          allow:
            - github.com/git-deckent/git-deckent/internal/errcode
            - github.com/git-deckent/git-deckent/internal/debuglog
            - github.com/git-deckent/git-deckent/gitops
            - github.com/git-deckent/git-deckent/internal/git/
            - github.com/git-deckent/git-deckent/internal/badbytes
            - github.com/git-deckent/git-deckent/internal/landed
            - github.com/git-deckent/git-deckent/internal/memo
            - github.com/git-deckent/git-deckent/state
            - github.com/git-deckent/git-deckent/review
          deny: *upward
        worktree:
          list-mode: lax
          files:
            - "${base-path}/worktree/**"
            - "!$test"
          allow:
            - github.com/git-deckent/git-deckent/internal/errcode
            - github.com/git-deckent/git-deckent/internal/debuglog
            - github.com/git-deckent/git-deckent/gitops
            - github.com/git-deckent/git-deckent/internal/git/
            - github.com/git-deckent/git-deckent/internal/landed
            - github.com/git-deckent/git-deckent/internal/pattern
            - github.com/git-deckent/git-deckent/state
            - github.com/git-deckent/git-deckent/review
            - github.com/git-deckent/git-deckent/worktree
          deny: *upward
        # runner/internal/proc imports nothing of ours, so all of runner may use it.
        proc:
          list-mode: lax
          files:
            - "${base-path}/runner/internal/proc/**"
            - "!$test"
          deny: *upward
        agents:
          list-mode: lax
          files:
            - "${base-path}/runner/agent/**"
            - "${base-path}/runner/prompt/**"
            - "${base-path}/runner/plugin/**"
            - "!$test"
          allow:
            - github.com/git-deckent/git-deckent/internal/errcode
            - github.com/git-deckent/git-deckent/internal/debuglog
            - github.com/git-deckent/git-deckent/gitops
            - github.com/git-deckent/git-deckent/internal/git/
            - github.com/git-deckent/git-deckent/internal/landed
            - github.com/git-deckent/git-deckent/state
            - github.com/git-deckent/git-deckent/review
            - github.com/git-deckent/git-deckent/worktree
            - github.com/git-deckent/git-deckent/runner/agent
            - github.com/git-deckent/git-deckent/runner/prompt
            - github.com/git-deckent/git-deckent/runner/plugin
            - github.com/git-deckent/git-deckent/runner/internal/lazy
            - github.com/git-deckent/git-deckent/runner/internal/markdown
            - github.com/git-deckent/git-deckent/runner/internal/wording
            - github.com/git-deckent/git-deckent/runner/internal/proc
          deny: *upward
        runner-internal:
          list-mode: lax
          files:
            - "${base-path}/runner/internal/**"
            - "!$test"
          allow:
            - github.com/git-deckent/git-deckent/internal/errcode
            - github.com/git-deckent/git-deckent/internal/debuglog
            - github.com/git-deckent/git-deckent/gitops
            - github.com/git-deckent/git-deckent/internal/git/
            - github.com/git-deckent/git-deckent/internal/landed
            - github.com/git-deckent/git-deckent/internal/memo
            - github.com/git-deckent/git-deckent/internal/pattern
            - github.com/git-deckent/git-deckent/internal/obstacle
            - github.com/git-deckent/git-deckent/internal/inert
            - github.com/git-deckent/git-deckent/state
            - github.com/git-deckent/git-deckent/review
            - github.com/git-deckent/git-deckent/worktree
            - github.com/git-deckent/git-deckent/runner/agent
            - github.com/git-deckent/git-deckent/runner/prompt
            - github.com/git-deckent/git-deckent/runner/plugin
            - github.com/git-deckent/git-deckent/runner/internal
          deny: *upward
        runner:
          list-mode: lax
          files:
            - "${base-path}/runner/*.go"
            - "!$test"
          allow:
            - github.com/git-deckent/git-deckent/internal/badbytes
            - github.com/git-deckent/git-deckent/internal/errcode
            - github.com/git-deckent/git-deckent/internal/debuglog
            - github.com/git-deckent/git-deckent/gitops
            - github.com/git-deckent/git-deckent/internal/git/
            - github.com/git-deckent/git-deckent/internal/landed
            - github.com/git-deckent/git-deckent/internal/obstacle
            - github.com/git-deckent/git-deckent/internal/inert
            - github.com/git-deckent/git-deckent/state
            - github.com/git-deckent/git-deckent/review
            - github.com/git-deckent/git-deckent/worktree
            - github.com/git-deckent/git-deckent/runner/agent
            - github.com/git-deckent/git-deckent/runner/prompt
            - github.com/git-deckent/git-deckent/runner/plugin
            - github.com/git-deckent/git-deckent/runner/internal
          deny: *upward
        brain:
          list-mode: lax
          files:
            - "${base-path}/runner/brain/**"
            - "!$test"
          deny:
            - pkg: github.com/git-deckent/git-deckent/runner/project
              desc: a package may import only the layers below it
        front-ends:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/cmd/**"
            - "!$test"
          deny:
            - pkg: github.com/git-deckent/git-deckent/cmd
              desc: only cmd may import the front ends
        through-ops:
          list-mode: lax
          files:
            - "${base-path}/cmd/internal/cli/**"
            - "${base-path}/cmd/internal/tui/**"
            - "${base-path}/cmd/internal/tmux/**"
            - "${base-path}/cmd/internal/show/**"
            - "${base-path}/cmd/internal/httpapi/**"
            - "${base-path}/cmd/internal/mcp/**"
            - "!$test"
          deny:
            - pkg: github.com/git-deckent/git-deckent/runner
              desc: &through-ops a front end parses, calls cmd/internal/ops and prints
            - pkg: github.com/git-deckent/git-deckent/gitops
              desc: *through-ops
            - pkg: github.com/git-deckent/git-deckent/review
              desc: *through-ops
            - pkg: github.com/git-deckent/git-deckent/worktree
              desc: *through-ops
            - pkg: github.com/git-deckent/git-deckent/internal/git
              desc: *through-ops
            - pkg: github.com/git-deckent/git-deckent/internal/landed
              desc: *through-ops
        git-commands:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/gitops/**"
            - "!${base-path}/internal/git/**"
          deny:
            - pkg: github.com/git-deckent/git-deckent/internal/gitcmd
              desc: only gitops and the packages under internal/git build git commands
        exec:
          list-mode: lax
          files:
            - "$all"
            - "!${base-path}/internal/gitcmd/**"
            - "!${base-path}/runner/internal/proc/**"
            - "!${base-path}/internal/forge/connect/**"
            - "!${base-path}/cmd/internal/term/**"
            - "!${base-path}/cmd/internal/demo/**"
            - "!${base-path}/cmd/internal/install/**"
            - "!${base-path}/cmd/internal/tmux/**"
            - "!${base-path}/testdata/**"
            - "!$test"
          deny:
            - pkg: os/exec
              desc: run git through gitops, and other programs through runner/internal/proc

formatters:
  enable:
    - gofumpt

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
