-- AlterTable
ALTER TABLE "PullState" ADD COLUMN     "lacking" BOOLEAN NOT NULL DEFAULT false;
