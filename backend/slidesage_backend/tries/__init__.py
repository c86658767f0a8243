"""Concepts that are asked about after a run, as a typed term or as marked patches. Nothing is trained again."""
