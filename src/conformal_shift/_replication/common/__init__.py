"""What every study shares: seeding, settings, data sources, summaries and claims."""
