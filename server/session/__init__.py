"""Who is connected: peers, room members, address cookies and rate limits."""
