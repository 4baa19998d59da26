"""The figures of on-line learning."""
