"""From keyboard, mouse and gamepad to commands."""
