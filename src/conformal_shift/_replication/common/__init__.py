"""What every study shares: settings, data sources, summaries and claims."""
