"""From results to Plotly figures, built as plain dicts: `go.Figure` costs ten times the whole request."""
