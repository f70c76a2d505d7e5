-- CreateTable
CREATE TABLE "PullState" (
    "name" TEXT NOT NULL,
    "settings" TEXT NOT NULL,
    "indexes" JSONB NOT NULL DEFAULT '{}',
    "cursor" TEXT,
    "packages" INTEGER NOT NULL DEFAULT 0,
    "heldPackages" INTEGER,
    "accepted" BOOLEAN NOT NULL DEFAULT false,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "fetchFailure" JSONB,

    CONSTRAINT "PullState_pkey" PRIMARY KEY ("name")
);

-- CreateTable
CREATE TABLE "ScanRecord" (
    "key" TEXT NOT NULL,
    "scanner" INTEGER NOT NULL,
    "buildHashes" TEXT[],
    "attachments" JSONB NOT NULL,
    "retryFor" TEXT,

    CONSTRAINT "ScanRecord_pkey" PRIMARY KEY ("key","scanner")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "name" TEXT NOT NULL,
    "lastEventId" INTEGER NOT NULL,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("name")
);

-- CreateIndex
CREATE INDEX "ScanRecord_retryFor_idx" ON "ScanRecord"("retryFor");

-- AddForeignKey
ALTER TABLE "PullState" ADD CONSTRAINT "PullState_name_fkey" FOREIGN KEY ("name") REFERENCES "Source"("name") ON DELETE CASCADE ON UPDATE CASCADE;
