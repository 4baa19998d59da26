from pathlib import Path

FAULTS = Path(__file__).with_name("text_faults.js").read_text("utf-8")
