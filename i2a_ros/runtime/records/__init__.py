"""What a run leaves behind: its record, its report and their replay."""
