"""What the build prepares for the Challenges and Every schedule tabs of a lab page."""
