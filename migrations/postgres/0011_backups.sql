-- Only SQLite has folders of backups. This step keeps the two databases' versions the same.
SELECT 1;
