"""The meaning channel: static vectors propose, LaBSE reads."""
