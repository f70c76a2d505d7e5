CREATE EXTENSION IF NOT EXISTS pg_trgm;

-- CreateTable
CREATE TABLE "Instance" (
    "id" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "sampleOffered" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "Instance_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Distro" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "policyText" TEXT,
    "policy" JSONB,

    CONSTRAINT "Distro_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Release" (
    "id" SERIAL NOT NULL,
    "distroId" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "checkedAt" TIMESTAMPTZ(3) NOT NULL,
    "standing" JSONB,
    "currentId" INTEGER,

    CONSTRAINT "Release_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Snapshot" (
    "id" SERIAL NOT NULL,
    "releaseId" INTEGER NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL,
    "complete" BOOLEAN NOT NULL,
    "sample" BOOLEAN NOT NULL DEFAULT false,
    "attachments" JSONB NOT NULL,

    CONSTRAINT "Snapshot_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "SnapshotBuild" (
    "snapshotId" INTEGER NOT NULL,
    "buildId" INTEGER NOT NULL,
    "source" TEXT NOT NULL,
    "shadowed" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "SnapshotBuild_pkey" PRIMARY KEY ("snapshotId","buildId","source")
);

-- CreateTable
CREATE TABLE "Build" (
    "id" SERIAL NOT NULL,
    "hash" TEXT NOT NULL,
    "scanner" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "version" TEXT NOT NULL,
    "architecture" TEXT NOT NULL,
    "component" TEXT NOT NULL,
    "facts" JSONB NOT NULL,

    CONSTRAINT "Build_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Library" (
    "buildId" INTEGER NOT NULL,
    "position" INTEGER NOT NULL,
    "soname" TEXT,
    "facts" JSONB NOT NULL,

    CONSTRAINT "Library_pkey" PRIMARY KEY ("buildId","position")
);

-- CreateTable
CREATE TABLE "NameList" (
    "hash" TEXT NOT NULL,
    "data" BYTEA NOT NULL,
    "indexed" BOOLEAN NOT NULL DEFAULT false,
    "nameIds" INTEGER[],

    CONSTRAINT "NameList_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "FactSet" (
    "hash" TEXT NOT NULL,
    "namesHash" TEXT NOT NULL,
    "columns" BYTEA NOT NULL,

    CONSTRAINT "FactSet_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "SetUse" (
    "id" SERIAL NOT NULL,
    "buildId" INTEGER NOT NULL,
    "setHash" TEXT NOT NULL,
    "role" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "target" TEXT,

    CONSTRAINT "SetUse_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Name" (
    "id" SERIAL NOT NULL,
    "digest" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "demangled" TEXT,
    "search" TEXT NOT NULL,

    CONSTRAINT "Name_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Assessment" (
    "id" SERIAL NOT NULL,
    "key" TEXT NOT NULL,
    "snapshotId" INTEGER NOT NULL,
    "baselineId" INTEGER,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "findings" BYTEA NOT NULL,

    CONSTRAINT "Assessment_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Drift" (
    "assessmentId" INTEGER NOT NULL,
    "libraries" BYTEA NOT NULL,

    CONSTRAINT "Drift_pkey" PRIMARY KEY ("assessmentId")
);

-- CreateTable
CREATE TABLE "Waiver" (
    "id" SERIAL NOT NULL,
    "releaseId" INTEGER NOT NULL,
    "findingId" TEXT NOT NULL,
    "extent" JSONB NOT NULL,
    "reason" TEXT NOT NULL,
    "author" TEXT NOT NULL,
    "createdBy" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMPTZ(3) NOT NULL,
    "revokedAt" TIMESTAMPTZ(3),
    "revokedBy" TEXT,
    "revokeReason" TEXT,

    CONSTRAINT "Waiver_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "VerdictEntry" (
    "id" SERIAL NOT NULL,
    "releaseId" INTEGER NOT NULL,
    "snapshotId" INTEGER NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "verdict" TEXT NOT NULL,
    "blockers" INTEGER NOT NULL,
    "warnings" INTEGER NOT NULL,
    "waived" INTEGER NOT NULL,
    "cause" TEXT NOT NULL,

    CONSTRAINT "VerdictEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Event" (
    "id" SERIAL NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "type" TEXT NOT NULL,
    "distro" TEXT NOT NULL,
    "release" TEXT,
    "message" TEXT NOT NULL,
    "data" JSONB NOT NULL,

    CONSTRAINT "Event_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "id" SERIAL NOT NULL,
    "name" TEXT NOT NULL,
    "hash" TEXT NOT NULL,
    "createdAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "revokedAt" TIMESTAMPTZ(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Source" (
    "name" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "distro" TEXT NOT NULL,
    "release" TEXT NOT NULL,
    "schedule" TEXT,
    "status" TEXT NOT NULL DEFAULT 'idle',
    "error" TEXT,
    "progress" TEXT,
    "packagesDone" INTEGER NOT NULL DEFAULT 0,
    "packagesTotal" INTEGER NOT NULL DEFAULT 0,
    "lastPullAt" TIMESTAMPTZ(3),
    "lastSuccessAt" TIMESTAMPTZ(3),
    "nextPullAt" TIMESTAMPTZ(3),
    "staleAt" TIMESTAMPTZ(3),

    CONSTRAINT "Source_pkey" PRIMARY KEY ("name")
);

-- CreateIndex
CREATE UNIQUE INDEX "Distro_name_key" ON "Distro"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Release_currentId_key" ON "Release"("currentId");

-- CreateIndex
CREATE UNIQUE INDEX "Release_distroId_name_key" ON "Release"("distroId", "name");

-- CreateIndex
CREATE INDEX "Snapshot_releaseId_id_idx" ON "Snapshot"("releaseId", "id");

-- CreateIndex
CREATE INDEX "SnapshotBuild_buildId_idx" ON "SnapshotBuild"("buildId");

-- CreateIndex
CREATE INDEX "Build_name_idx" ON "Build"("name");

-- CreateIndex
CREATE INDEX "Build_component_idx" ON "Build"("component");

-- CreateIndex
CREATE UNIQUE INDEX "Build_hash_scanner_key" ON "Build"("hash", "scanner");

-- CreateIndex
CREATE INDEX "NameList_nameIds_idx" ON "NameList" USING GIN ("nameIds");

-- CreateIndex
CREATE INDEX "FactSet_namesHash_idx" ON "FactSet"("namesHash");

-- CreateIndex
CREATE INDEX "SetUse_buildId_idx" ON "SetUse"("buildId");

-- CreateIndex
CREATE INDEX "SetUse_setHash_idx" ON "SetUse"("setHash");

-- CreateIndex
CREATE UNIQUE INDEX "Name_digest_key" ON "Name"("digest");

-- CreateIndex
CREATE INDEX "Name_search_idx" ON "Name" USING GIN ("search" gin_trgm_ops);

-- CreateIndex
CREATE UNIQUE INDEX "Assessment_key_key" ON "Assessment"("key");

-- CreateIndex
CREATE INDEX "Assessment_snapshotId_idx" ON "Assessment"("snapshotId");

-- CreateIndex
CREATE INDEX "Assessment_baselineId_idx" ON "Assessment"("baselineId");

-- CreateIndex
CREATE INDEX "Waiver_releaseId_idx" ON "Waiver"("releaseId");

-- CreateIndex
CREATE INDEX "VerdictEntry_releaseId_id_idx" ON "VerdictEntry"("releaseId", "id");

-- CreateIndex
CREATE INDEX "VerdictEntry_snapshotId_idx" ON "VerdictEntry"("snapshotId");

-- CreateIndex
CREATE INDEX "Event_distro_release_id_idx" ON "Event"("distro", "release", "id");

-- CreateIndex
CREATE UNIQUE INDEX "Token_hash_key" ON "Token"("hash");

-- AddForeignKey
ALTER TABLE "Release" ADD CONSTRAINT "Release_distroId_fkey" FOREIGN KEY ("distroId") REFERENCES "Distro"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Release" ADD CONSTRAINT "Release_currentId_fkey" FOREIGN KEY ("currentId") REFERENCES "Snapshot"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Snapshot" ADD CONSTRAINT "Snapshot_releaseId_fkey" FOREIGN KEY ("releaseId") REFERENCES "Release"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SnapshotBuild" ADD CONSTRAINT "SnapshotBuild_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES "Snapshot"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SnapshotBuild" ADD CONSTRAINT "SnapshotBuild_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES "Build"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Library" ADD CONSTRAINT "Library_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES "Build"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FactSet" ADD CONSTRAINT "FactSet_namesHash_fkey" FOREIGN KEY ("namesHash") REFERENCES "NameList"("hash") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SetUse" ADD CONSTRAINT "SetUse_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES "Build"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SetUse" ADD CONSTRAINT "SetUse_setHash_fkey" FOREIGN KEY ("setHash") REFERENCES "FactSet"("hash") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Assessment" ADD CONSTRAINT "Assessment_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES "Snapshot"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Assessment" ADD CONSTRAINT "Assessment_baselineId_fkey" FOREIGN KEY ("baselineId") REFERENCES "Snapshot"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Drift" ADD CONSTRAINT "Drift_assessmentId_fkey" FOREIGN KEY ("assessmentId") REFERENCES "Assessment"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Waiver" ADD CONSTRAINT "Waiver_releaseId_fkey" FOREIGN KEY ("releaseId") REFERENCES "Release"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "VerdictEntry" ADD CONSTRAINT "VerdictEntry_releaseId_fkey" FOREIGN KEY ("releaseId") REFERENCES "Release"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "VerdictEntry" ADD CONSTRAINT "VerdictEntry_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES "Snapshot"("id") ON DELETE CASCADE ON UPDATE CASCADE;

INSERT INTO "Instance" (id) VALUES (1);
