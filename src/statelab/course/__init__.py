"""What a teacher edits: lessons, guided experiments and challenges, and the labs they belong to."""
