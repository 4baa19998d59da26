"""Results as Plotly figures. They are built as plain dicts, since `go.Figure` costs ten times the whole request."""
