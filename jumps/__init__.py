"""Every roll: rules, obstacles, asking and confirming, dice and the proof."""
