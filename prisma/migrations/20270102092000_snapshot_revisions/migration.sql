-- AlterTable
ALTER TABLE "Snapshot" ADD COLUMN     "revision" INTEGER NOT NULL DEFAULT 0;
