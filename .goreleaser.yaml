# "goreleaser release --snapshot --clean" builds everything into .package/dist.
version: 2
project_name: git-deckent
dist: .package/dist

before:
  hooks:
    - sh .ci/package-files

builds:
  - main: ./cmd/git-deckent
    env: [CGO_ENABLED=0]
    targets: [linux_amd64_v1, linux_arm64, darwin_amd64_v1, darwin_arm64, windows_amd64_v1, windows_arm64]
    flags: [-trimpath]
    ldflags:
      - -s -w
      - -X {{ .ModulePath }}/cmd/internal/install.version={{ .Version }}

snapshot:
  version_template: 0.1.0

archives:
  - wrap_in_directory: true
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - README.md
      - deckent.toml.example
      - docs/*.md
      # man looks in the folder "man" of each folder on PATH.
      - {src: .package/share/git-deckent.1, dst: man/man1, strip_parent: true}
      - {src: .package/share/completions/*, dst: completions, strip_parent: true}
      - {src: '.package/share/{{ if eq .Os "windows" }}windows{{ else }}unix{{ end }}/deckent*', dst: ., strip_parent: true}

nfpms:
  - formats: [deb]
    maintainer: The git-deckent project
    section: vcs
    description: |-
      run coding agents in git worktrees
      Each task gets a baseline, a branch and a worktree. Its result is judged
      from git and your own checks, and cleaning up loses no work.
    dependencies: ["git (>= 1:2.39)"]
    recommends: [man-db]
    suggests: [tmux, bash-completion]
    contents:
      - {src: git-deckent, dst: /usr/bin/deckent, type: symlink}
      - {src: git-deckent, dst: /usr/bin/deckent-mcp, type: symlink}
      - {src: .package/share/git-deckent.1.gz, dst: /usr/share/man/man1/git-deckent.1.gz}
      - {src: git-deckent.1.gz, dst: /usr/share/man/man1/deckent.1.gz, type: symlink}
      - {src: .package/share/completions/git-deckent.bash, dst: /usr/share/bash-completion/completions/git-deckent}
      - {src: git-deckent, dst: /usr/share/bash-completion/completions/deckent, type: symlink}
      - {src: .package/share/completions/_git-deckent, dst: /usr/share/zsh/vendor-completions/_git-deckent}
      # Among the completions it would load only for its own name, and not for git.
      - {src: .package/share/completions/git-deckent.fish, dst: /usr/share/fish/vendor_conf.d/git-deckent.fish}
      - {src: docs/*.md, dst: /usr/share/doc/git-deckent/docs/}
      - {src: README.md, dst: /usr/share/doc/git-deckent/README.md}
      - {src: deckent.toml.example, dst: /usr/share/doc/git-deckent/deckent.toml.example}

changelog:
  disable: true

release:
  disable: true
