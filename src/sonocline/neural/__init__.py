"""The papers' networks and their rivals. Nothing else imports torch."""
