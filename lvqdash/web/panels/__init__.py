"""Groups of controls and texts that several pages share."""
