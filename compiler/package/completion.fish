hunch completion fish | source
