-- lib/db/scrub-url-names.ts follows this file, since some of what it rewrites is compressed.

-- These archives are opened again, in case they hold other archives.
DELETE FROM "ScanRecord"
WHERE jsonb_path_exists(attachments, '$.passedOver[*] ? (@.reason like_regex "holds no shared library")');
