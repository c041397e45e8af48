"""What a team's labels add up to."""
