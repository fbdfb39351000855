eval "$(hunch completion bash)"
