"""Programs written by a language model, over the Chat Completions protocol."""
