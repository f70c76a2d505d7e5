ALTER TABLE "Release" ADD COLUMN "base" TEXT;

ALTER TABLE "Snapshot" ADD COLUMN "baseId" INTEGER;

CREATE INDEX "Snapshot_baseId_idx" ON "Snapshot"("baseId");

ALTER TABLE "Snapshot" ADD CONSTRAINT "Snapshot_baseId_fkey" FOREIGN KEY ("baseId") REFERENCES "Snapshot"("id") ON DELETE SET NULL ON UPDATE CASCADE;
