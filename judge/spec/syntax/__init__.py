"""Text to tree and back. grammar.lark is the grammar."""
