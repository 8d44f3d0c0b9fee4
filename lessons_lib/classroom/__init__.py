"""For instructors: hand-outs with each student's own numbers, and their grading."""
