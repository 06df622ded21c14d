"""A room: its members, lobby, chat and seats, around one match at a time."""
