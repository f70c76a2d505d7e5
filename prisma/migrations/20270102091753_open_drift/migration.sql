-- AlterTable
ALTER TABLE "Snapshot" ADD COLUMN     "shippedAt" TIMESTAMPTZ(3),
ADD COLUMN     "shippedBy" TEXT;

-- CreateTable
CREATE TABLE "OpenDrift" (
    "snapshotId" INTEGER NOT NULL,
    "key" TEXT NOT NULL,
    "watches" JSONB NOT NULL,

    CONSTRAINT "OpenDrift_pkey" PRIMARY KEY ("snapshotId","key")
);

-- AddForeignKey
ALTER TABLE "OpenDrift" ADD CONSTRAINT "OpenDrift_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES "Snapshot"("id") ON DELETE CASCADE ON UPDATE CASCADE;
