-- CreateTable
CREATE TABLE "DwarfCopy" (
    "buildId" INTEGER NOT NULL,
    "path" TEXT NOT NULL,
    "sections" BYTEA NOT NULL,
    "dwzId" TEXT,
    "dwz" BYTEA,

    CONSTRAINT "DwarfCopy_pkey" PRIMARY KEY ("buildId","path")
);

-- AddForeignKey
ALTER TABLE "DwarfCopy" ADD CONSTRAINT "DwarfCopy_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES "Build"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- A build that abidw failed on makes room for one that it has read, and its source scans it again.
WITH failed AS (
    UPDATE "Build" SET "apiKey" = "apiKey" || ' failed without abidw'
    WHERE "apiKey" NOT LIKE '% without abidw'
      AND facts @? '$.debug[*].failure ? (@ like_regex "^abidw (crashed|ran out of time|could not read it)")'
    RETURNING hash
)
DELETE FROM "ScanRecord" WHERE "buildHashes" && ARRAY(SELECT hash FROM failed);
