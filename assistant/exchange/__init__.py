"""Out and in: exports, imports from other apps, S3, and backups."""
