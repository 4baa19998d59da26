"""The playground, on which prototypes are trained on actual points."""
