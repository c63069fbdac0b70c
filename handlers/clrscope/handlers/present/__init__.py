"""Payload shapes, diagrams and notes that several tools share."""
