CREATE TABLE "CompatTable" (
    "key" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "answers" BYTEA NOT NULL,

    CONSTRAINT "CompatTable_pkey" PRIMARY KEY ("key")
);
