"""What finished games tell: who bluffed, who saw through it, and how that adds up."""
