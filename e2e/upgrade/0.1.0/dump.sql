SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;
CREATE EXTENSION IF NOT EXISTS pg_trgm WITH SCHEMA public;
SET default_tablespace = '';
SET default_table_access_method = heap;
CREATE TABLE public."Assessment" (
    id integer NOT NULL,
    key text NOT NULL,
    "snapshotId" integer NOT NULL,
    "baselineId" integer,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    findings bytea NOT NULL
);
CREATE SEQUENCE public."Assessment_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Assessment_id_seq" OWNED BY public."Assessment".id;
CREATE TABLE public."Build" (
    id integer NOT NULL,
    hash text NOT NULL,
    scanner integer NOT NULL,
    name text NOT NULL,
    version text NOT NULL,
    architecture text NOT NULL,
    component text NOT NULL,
    facts jsonb NOT NULL
);
CREATE SEQUENCE public."Build_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Build_id_seq" OWNED BY public."Build".id;
CREATE TABLE public."Distro" (
    id integer NOT NULL,
    name text NOT NULL,
    "policyText" text,
    policy jsonb
);
CREATE SEQUENCE public."Distro_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Distro_id_seq" OWNED BY public."Distro".id;
CREATE TABLE public."Drift" (
    "assessmentId" integer NOT NULL,
    libraries bytea NOT NULL
);
CREATE TABLE public."Event" (
    id integer NOT NULL,
    at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    type text NOT NULL,
    distro text NOT NULL,
    release text,
    message text NOT NULL,
    data jsonb NOT NULL
);
CREATE SEQUENCE public."Event_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Event_id_seq" OWNED BY public."Event".id;
CREATE TABLE public."FactSet" (
    hash text NOT NULL,
    "namesHash" text NOT NULL,
    columns bytea NOT NULL
);
CREATE TABLE public."Instance" (
    id integer NOT NULL,
    revision integer DEFAULT 0 NOT NULL,
    "sampleOffered" boolean DEFAULT false NOT NULL
);
CREATE TABLE public."Library" (
    "buildId" integer NOT NULL,
    "position" integer NOT NULL,
    soname text,
    facts jsonb NOT NULL
);
CREATE TABLE public."Name" (
    id integer NOT NULL,
    digest uuid NOT NULL,
    name text NOT NULL,
    demangled text,
    search text NOT NULL
);
CREATE TABLE public."NameList" (
    hash text NOT NULL,
    data bytea NOT NULL,
    indexed boolean DEFAULT false NOT NULL,
    "nameIds" integer[]
);
CREATE SEQUENCE public."Name_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Name_id_seq" OWNED BY public."Name".id;
CREATE TABLE public."PullState" (
    name text NOT NULL,
    settings text NOT NULL,
    indexes jsonb DEFAULT '{}'::jsonb NOT NULL,
    cursor text,
    packages integer DEFAULT 0 NOT NULL,
    "heldPackages" integer,
    accepted boolean DEFAULT false NOT NULL,
    failures integer DEFAULT 0 NOT NULL,
    "fetchFailure" jsonb
);
CREATE TABLE public."Release" (
    id integer NOT NULL,
    "distroId" integer NOT NULL,
    name text NOT NULL,
    "position" integer NOT NULL,
    "checkedAt" timestamp(3) with time zone NOT NULL,
    standing jsonb,
    "currentId" integer
);
CREATE SEQUENCE public."Release_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Release_id_seq" OWNED BY public."Release".id;
CREATE TABLE public."ScanRecord" (
    key text NOT NULL,
    scanner integer NOT NULL,
    "buildHashes" text[],
    attachments jsonb NOT NULL,
    "retryFor" text
);
CREATE TABLE public."SetUse" (
    id integer NOT NULL,
    "buildId" integer NOT NULL,
    "setHash" text NOT NULL,
    role text NOT NULL,
    owner text NOT NULL,
    target text
);
CREATE SEQUENCE public."SetUse_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."SetUse_id_seq" OWNED BY public."SetUse".id;
CREATE TABLE public."Snapshot" (
    id integer NOT NULL,
    "releaseId" integer NOT NULL,
    "createdAt" timestamp(3) with time zone NOT NULL,
    complete boolean NOT NULL,
    sample boolean DEFAULT false NOT NULL,
    attachments jsonb NOT NULL
);
CREATE TABLE public."SnapshotBuild" (
    "snapshotId" integer NOT NULL,
    "buildId" integer NOT NULL,
    source text NOT NULL,
    shadowed boolean DEFAULT false NOT NULL
);
CREATE SEQUENCE public."Snapshot_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Snapshot_id_seq" OWNED BY public."Snapshot".id;
CREATE TABLE public."Source" (
    name text NOT NULL,
    type text NOT NULL,
    distro text NOT NULL,
    release text NOT NULL,
    schedule text,
    status text DEFAULT 'idle'::text NOT NULL,
    error text,
    progress text,
    "packagesDone" integer DEFAULT 0 NOT NULL,
    "packagesTotal" integer DEFAULT 0 NOT NULL,
    "lastPullAt" timestamp(3) with time zone,
    "lastSuccessAt" timestamp(3) with time zone,
    "nextPullAt" timestamp(3) with time zone,
    "staleAt" timestamp(3) with time zone
);
CREATE TABLE public."Token" (
    id integer NOT NULL,
    name text NOT NULL,
    hash text NOT NULL,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "revokedAt" timestamp(3) with time zone
);
CREATE SEQUENCE public."Token_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Token_id_seq" OWNED BY public."Token".id;
CREATE TABLE public."VerdictEntry" (
    id integer NOT NULL,
    "releaseId" integer NOT NULL,
    "snapshotId" integer NOT NULL,
    at timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    verdict text NOT NULL,
    blockers integer NOT NULL,
    warnings integer NOT NULL,
    waived integer NOT NULL,
    cause text NOT NULL
);
CREATE SEQUENCE public."VerdictEntry_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."VerdictEntry_id_seq" OWNED BY public."VerdictEntry".id;
CREATE TABLE public."Waiver" (
    id integer NOT NULL,
    "releaseId" integer NOT NULL,
    "findingId" text NOT NULL,
    extent jsonb NOT NULL,
    reason text NOT NULL,
    author text NOT NULL,
    "createdBy" text NOT NULL,
    "createdAt" timestamp(3) with time zone DEFAULT CURRENT_TIMESTAMP NOT NULL,
    "expiresAt" timestamp(3) with time zone NOT NULL,
    "revokedAt" timestamp(3) with time zone,
    "revokedBy" text,
    "revokeReason" text
);
CREATE SEQUENCE public."Waiver_id_seq"
    AS integer
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1;
ALTER SEQUENCE public."Waiver_id_seq" OWNED BY public."Waiver".id;
CREATE TABLE public."Webhook" (
    name text NOT NULL,
    "lastEventId" integer NOT NULL
);
CREATE TABLE public._prisma_migrations (
    id character varying(36) NOT NULL,
    checksum character varying(64) NOT NULL,
    finished_at timestamp with time zone,
    migration_name character varying(255) NOT NULL,
    logs text,
    rolled_back_at timestamp with time zone,
    started_at timestamp with time zone DEFAULT now() NOT NULL,
    applied_steps_count integer DEFAULT 0 NOT NULL
);
ALTER TABLE ONLY public."Assessment" ALTER COLUMN id SET DEFAULT nextval('public."Assessment_id_seq"'::regclass);
ALTER TABLE ONLY public."Build" ALTER COLUMN id SET DEFAULT nextval('public."Build_id_seq"'::regclass);
ALTER TABLE ONLY public."Distro" ALTER COLUMN id SET DEFAULT nextval('public."Distro_id_seq"'::regclass);
ALTER TABLE ONLY public."Event" ALTER COLUMN id SET DEFAULT nextval('public."Event_id_seq"'::regclass);
ALTER TABLE ONLY public."Name" ALTER COLUMN id SET DEFAULT nextval('public."Name_id_seq"'::regclass);
ALTER TABLE ONLY public."Release" ALTER COLUMN id SET DEFAULT nextval('public."Release_id_seq"'::regclass);
ALTER TABLE ONLY public."SetUse" ALTER COLUMN id SET DEFAULT nextval('public."SetUse_id_seq"'::regclass);
ALTER TABLE ONLY public."Snapshot" ALTER COLUMN id SET DEFAULT nextval('public."Snapshot_id_seq"'::regclass);
ALTER TABLE ONLY public."Token" ALTER COLUMN id SET DEFAULT nextval('public."Token_id_seq"'::regclass);
ALTER TABLE ONLY public."VerdictEntry" ALTER COLUMN id SET DEFAULT nextval('public."VerdictEntry_id_seq"'::regclass);
ALTER TABLE ONLY public."Waiver" ALTER COLUMN id SET DEFAULT nextval('public."Waiver_id_seq"'::regclass);
INSERT INTO public."Assessment" VALUES (3, '1::57f51ee586511ba95fe0f324136f9d36', 1, NULL, '2026-12-25 14:30:50.028+00', '\x1bba020080aaaaaaeaff7415e0b3ba833b448043a45e232f71cf9b8343829a9a98a980aba91a8888b9bb41800fc0c15810894962803b6dd2c82f2669a3b4d910afbf9011119e74663f2c62266d8edaf334797c7d5dfe5f3e639541a12f232017ce779d920b028c1face23b2286daf39d1501b92f6b6fdc1c11860953d25cc439fba68c0813150402d694ef6966cde3f3c16ad21b222ec7cfe3e9704640954193ee88b0b6b83b5a3f9e10c00f19b96546c4c2c936e511c172e3dc10af98a7d7f97c3ae11660fb32f46a88d75bc0c266a6378471a386acc86ad43ae53e324d5dc9304923d0b3482ee48569ed55f24eabf6458ced8800715e8caf7a644f62b228c38f534916699e5e5fa78f40f3f4fa63457ac9b2767556fdb4541e36a9a382d8314fbe19221a3ff1be05b4eedf85f39d479758519e2539227c5ff950d3de3737d896da7ffbcaa4324d526a230d5cd243faa6911299eb969dba526ac46d5b28a746b9a436333d8b54267eb0eee4d05c41e669b74de9ef601db247157767800544d65f95c90399b4cce48595491c6a253324e32a8dc93be5beac49999ee2c5f0a1ba058c7d1b1cb16db5be01');
INSERT INTO public."Assessment" VALUES (4, '2:1:2b921b7044f63337ec0925c5a91e74f7', 2, 1, '2026-12-25 14:30:50.054+00', '\x1bcc050080aaaaaaeaff7415e0532680ba8319644040a49e12324e798953425e021c12d4d4c44c05dc4cc54044cddd0d027c000ec682484c1203dc699346be30491da5ce8ef8f9051911e1c73ae872325ef5c66334cdd3d4e2e3edf5ffeb4b5c6450e8cb08c885f355a7e48200e71b9bb40311c3a2f9ca8680aceba6956b438461c2942c17699cdb6e8c0813150402b694af6966cde3f3c6e6a21511afe7977377ea11b0c860c90e44585be49f5dcf1d02f82623d7cc885839f96e78505bb2999b237e5e82b54791237e62d6cabffef5b804acec6e7a431837caa82a2d5a6736e2c7a6d69c7a324c52a56fefdf03a53a923427d79a562671da6b2ea9ce3c9ee943495b6123bb8b02924aad30192f9c9c4956c30645da1901d278b550d423b724722e015a4a6553a4a5f1b0cb326261f396daee88a87cc733b8502136edb6a745bd7106ea3128e47c8a797abc753fe04a8d0115262fb239651d992635329891b901bdf09b27358eda862bd03c3d7e761d023ef41e951837f7e42dade22e752685ea34a8e4a5f4bd733206b4109764715532707ddf7581ee4572f189cac44d17c9076da6ab38bb3bf456ff342ac9a3db8acc9ccc84473c2f0155db7be17ce531885951ee253544b463e3d3920edd9bc396d4fe3d3626958283104962e0926ea2bb454ae4cdf6dc488d5225aefb4a39550a680493ee451626beb11dc11947784b872d86f2790918751f1a62dd97e509');
INSERT INTO public."Build" VALUES (1, 'e1b54c7962781d9b5cca227de2a4fa928135b26a7aa3eb3fa4237d4ff3ddb740', 1, 'rocfft', '6.4.0-1', 'x86_64', 'rocfft', '{"id": "e1b54c7962781d9b5cca227de2a4fa928135b26a7aa3eb3fa4237d4ff3ddb740", "name": "rocfft", "links": [], "format": "deb", "defects": [], "scanner": 1, "version": "6.4.0-1", "evidence": "measured", "manifest": {"source": null, "summary": null, "homepage": null, "licenses": [], "rocmVersion": null, "subpackages": [], "targetMacro": null, "dependencies": [], "releaseNumber": null, "declaredTargets": []}, "programs": [], "sideCode": [], "component": "rocfft", "documents": {"hash": "ea68b8831acbcf26c6ef82e35dbf280a", "count": 0}, "unchecked": [], "architecture": "x86_64"}');
INSERT INTO public."Build" VALUES (2, 'caa37247b67bb3ebc2d660f639daf44041fcd50c32dd7839ae01ea237afcccb3', 1, 'rocfft', '6.4.0-1', 'x86_64', 'rocfft', '{"id": "caa37247b67bb3ebc2d660f639daf44041fcd50c32dd7839ae01ea237afcccb3", "name": "rocfft", "links": [], "format": "deb", "defects": [], "scanner": 1, "version": "6.4.0-1", "evidence": "measured", "manifest": {"source": null, "summary": null, "homepage": null, "licenses": [], "rocmVersion": null, "subpackages": [], "targetMacro": null, "dependencies": [], "releaseNumber": null, "declaredTargets": []}, "programs": [], "sideCode": [], "component": "rocfft", "documents": {"hash": "ea68b8831acbcf26c6ef82e35dbf280a", "count": 0}, "unchecked": [], "architecture": "x86_64"}');
INSERT INTO public."Distro" VALUES (1, 'demo', 'targets: [gfx1100]
', '{"targets": ["gfx1100"]}');
INSERT INTO public."Drift" VALUES (3, '\x8b00805b5d03');
INSERT INTO public."Drift" VALUES (4, '\x1be8030080aaaaaaeaff74e7b386853a2c06ee720b7080b806801fe2626010a0a62a66aee1eaaa0e226a0ee660600370301644629218e04e9b58ec56dcf90d82143f8e959653fbd71e6856f94c710084a80c7fa3a5b130f0e5f12c9973d52d0a60e0c4df62655f6761108c13381868757556105f2b3be1008381c7220c5a91e2204ede2098c9634fe7ef6e62ec16e65e2c1a4b06a16d0e8dfdd8c1a03a99b82aa8c3342e27bb87c1342e676bd16f066eac2c6613c625255e9e45aa8256b8103880ac81f0a3bc38807606fee6f2a44ebb5ca2f297a6821589bb6a6f91ddcc237695b710646fc9c0c5cc0134baa46c908a565095990dee2c99935e1cb4215419605aa10a85b3e277ac89176b150a6a7de549581537c0cd09b13a614e43fdc9eed1eb27d8b041f225f0cff0cfbefe3acc0aa1a0eed81b0cefca0a3ad873eb82b4c9734a9b31b4109ba6a3b3b542150835a7b1b56bf26c05bb7fe1fa196b688030a8f84d478f7dbb474c91bd450bbb1e55d5f5dbd603');
INSERT INTO public."Event" VALUES (1, '2026-12-25 14:30:49.756+00', 'snapshot.published', 'demo', 'old', 'demo old has a new snapshot of 1 package.', '{"source": "manual", "snapshotId": 1}');
INSERT INTO public."Event" VALUES (2, '2026-12-25 14:30:49.875+00', 'verdict.changed', 'demo', 'old', 'demo old is ready. No blockers.', '{"counts": {"new": 0, "infos": 0, "waived": 0, "blockers": 0, "warnings": 0}, "verdict": "ready", "previous": null, "snapshotId": 1}');
INSERT INTO public."Event" VALUES (3, '2026-12-25 14:30:49.962+00', 'snapshot.published', 'demo', 'new', 'demo new has a new snapshot of 1 package.', '{"source": "manual", "snapshotId": 2}');
INSERT INTO public."Event" VALUES (4, '2026-12-25 14:30:50.008+00', 'blocker.appeared', 'demo', 'new', 'librocfft.so.0 no longer exports 1 symbol (C), and its soname is unchanged. No other package in the release imports it.', '{"check": "symbol-removed", "library": "librocfft.so.0", "package": "rocfft", "targets": [], "findingId": "symbol-removed:rocfft:x86_64:librocfft", "snapshotId": 2}');
INSERT INTO public."Event" VALUES (5, '2026-12-25 14:30:50.008+00', 'blocker.appeared', 'demo', 'new', 'librocfft.so.0 no longer ships code for gfx803.', '{"check": "target-lost", "library": "librocfft.so.0", "package": "rocfft", "targets": ["gfx803"], "findingId": "target-lost:rocfft:x86_64:librocfft", "snapshotId": 2}');
INSERT INTO public."Event" VALUES (6, '2026-12-25 14:30:50.008+00', 'verdict.changed', 'demo', 'new', 'demo new is blocked. 2 blockers.', '{"counts": {"new": 2, "infos": 0, "waived": 0, "blockers": 2, "warnings": 0}, "verdict": "blocked", "previous": null, "snapshotId": 2}');
INSERT INTO public."Event" VALUES (7, '2026-12-25 14:30:50.018+00', 'policy.changed', 'demo', NULL, 'The policy of demo changed.', '{}');
INSERT INTO public."Event" VALUES (8, '2026-12-25 14:30:50.035+00', 'blocker.appeared', 'demo', 'old', 'librocfft.so.0 ships no code for gfx1100, which the policy promises.', '{"check": "target-missing", "library": "librocfft.so.0", "package": "rocfft", "targets": ["gfx1100"], "findingId": "target-missing:rocfft:x86_64:librocfft", "snapshotId": 1}');
INSERT INTO public."Event" VALUES (9, '2026-12-25 14:30:50.035+00', 'verdict.changed', 'demo', 'old', 'demo old is blocked. 1 blocker.', '{"counts": {"new": 1, "infos": 0, "waived": 0, "blockers": 1, "warnings": 0}, "verdict": "blocked", "previous": "ready", "snapshotId": 1}');
INSERT INTO public."Event" VALUES (10, '2026-12-25 14:30:50.064+00', 'blocker.appeared', 'demo', 'new', 'librocfft.so.0 ships no code for gfx1100, which the policy promises.', '{"check": "target-missing", "library": "librocfft.so.0", "package": "rocfft", "targets": ["gfx1100"], "findingId": "target-missing:rocfft:x86_64:librocfft", "snapshotId": 2}');
INSERT INTO public."Event" VALUES (11, '2026-12-25 14:30:50.085+00', 'waiver.created', 'demo', 'new', 'release team waived target-lost:rocfft:x86_64:librocfft: Dropped upstream', '{"waiverId": 1, "findingId": "target-lost:rocfft:x86_64:librocfft"}');
INSERT INTO public."FactSet" VALUES ('7e73fc7ab90a402e6aa3a71f6b1dd27a', '017ea273f2f2ee63e3580345beef3021', '\x1bab000080aaaaaaeaff7497b31c5c2f7ed0b31fce761190839aa9a8820088891898aa3ac0023e0007634124268901eeb449ca3fd8d5ab7a874c04dd622f068cc48c50e52cde4d2a64a2566c884a5c75bca4956553debc17e28b714d0d2fa64f50867e0532517a2a843d3f97bed0961f53c34dabf95beea1e1ea43bd25405f668cf4c0c4fc07');
INSERT INTO public."FactSet" VALUES ('9a6165c89355500b0cd555a851c73a85', 'f32dfd35da0ce047f116fd5e82c4cfb1', '\x1b8d000080aaaaaaeaff7497b31ef46060a020473b5ced282060a0a6a6aa660002a606aa6a6aa066600370301644629218e04e9bb4f181d89eee0a48041a0d4649ab9565bd43f0195811b302d9cad4ab2f80445ab9e714976d75bb3a87af438451dce29511b026d21fdb7cc8e9acf3f17a40a2716045cc3f');
INSERT INTO public."FactSet" VALUES ('ea68b8831acbcf26c6ef82e35dbf280a', '4f53cda18c2baa0c0354bb5f9a3ecbe5', '\x8b00807b7d03');
INSERT INTO public."FactSet" VALUES ('cc65b5693381fd98a65b03e6faa27b98', '9a96c1d7282fefd3a14dc0edccbc1b41', '\x1ba3000080aaaaaaeaff7497b35efce2073dfbe5c62007355751050110173130157580057c000ec682484c1203dc6993947f74a877f54915a0697134232e602ed4e5d57c9a74aac068b64425aeba1e32dab69497d7467c31ced4f066fa0465e957a802b7bb42d8f939f5a5b1fd991a6eda487bcbb5349c2ae0db8c0b98ff');
INSERT INTO public."Instance" VALUES (1, 11, false);
INSERT INTO public."Library" VALUES (1, 0, 'librocfft.so.0', '{"path": "usr/lib/librocfft.so.0", "bytes": 65536, "knows": {"exports": true, "gpuCode": true, "weakSymbols": true, "symbolVersions": true}, "kpack": null, "needed": [], "soname": "librocfft.so.0", "bundles": [{"count": 1, "targets": ["gfx803", "gfx900"]}], "exports": {"hash": "7e73fc7ab90a402e6aa3a71f6b1dd27a", "count": 2}, "imports": {"hash": "ea68b8831acbcf26c6ef82e35dbf280a", "count": 0}, "runpath": [], "targets": [{"bytes": 4096, "target": "gfx803", "kernels": {"hash": "9a6165c89355500b0cd555a851c73a85", "count": 1}, "codeObjects": 1, "codeObjectVersions": [5], "compressedBundleVersions": []}, {"bytes": 4096, "target": "gfx900", "kernels": {"hash": "9a6165c89355500b0cd555a851c73a85", "count": 1}, "codeObjects": 1, "codeObjectVersions": [5], "compressedBundleVersions": []}], "component": "rocfft", "execStack": false, "architecture": "x86_64"}');
INSERT INTO public."Library" VALUES (2, 0, 'librocfft.so.0', '{"path": "usr/lib/librocfft.so.0", "bytes": 65536, "knows": {"exports": true, "gpuCode": true, "weakSymbols": true, "symbolVersions": true}, "kpack": null, "needed": [], "soname": "librocfft.so.0", "bundles": [{"count": 1, "targets": ["gfx900"]}], "exports": {"hash": "cc65b5693381fd98a65b03e6faa27b98", "count": 1}, "imports": {"hash": "ea68b8831acbcf26c6ef82e35dbf280a", "count": 0}, "runpath": [], "targets": [{"bytes": 4096, "target": "gfx900", "kernels": {"hash": "9a6165c89355500b0cd555a851c73a85", "count": 1}, "codeObjects": 1, "codeObjectVersions": [5], "compressedBundleVersions": []}], "component": "rocfft", "execStack": false, "architecture": "x86_64"}');
INSERT INTO public."Name" VALUES (1, '79f076ab-dd19-a752-db72-67bfff2f9022', 'kept', NULL, 'kept
');
INSERT INTO public."Name" VALUES (2, '283bb9de-ef02-e684-3abf-b538efa1eca7', 'gone', NULL, 'gone
');
INSERT INTO public."Name" VALUES (3, 'f469802a-3144-7f90-d6a0-33d43f18db7e', 'scale', NULL, 'scale
');
INSERT INTO public."NameList" VALUES ('9a96c1d7282fefd3a14dc0edccbc1b41', '\x8b03805b226b657074225d03', true, '{1}');
INSERT INTO public."NameList" VALUES ('017ea273f2f2ee63e3580345beef3021', '\x0b07805b22676f6e65222c226b657074225d03', true, '{1,2}');
INSERT INTO public."NameList" VALUES ('4f53cda18c2baa0c0354bb5f9a3ecbe5', '\x8b00805b5d03', true, '{}');
INSERT INTO public."NameList" VALUES ('f32dfd35da0ce047f116fd5e82c4cfb1', '\x0b04805b227363616c65225d03', true, '{3}');
INSERT INTO public."Release" VALUES (1, 1, 'old', 1, '2026-12-25 14:30:49.71+00', '{"open": ["3d2750f2551b"], "basis": {"policy": "1::57f51ee586511ba95fe0f324136f9d36", "waiver": "", "baseline": "undefined", "snapshot": "1"}, "counts": {"new": 1, "infos": 0, "waived": 0, "blockers": 1, "warnings": 0}, "summary": "1 blocker.", "verdict": "blocked"}', 1);
INSERT INTO public."Release" VALUES (2, 1, 'new', 2, '2026-12-25 14:30:49.947+00', '{"open": ["f50437429ef8", "3d2750f2551b"], "basis": {"policy": "2:1:2b921b7044f63337ec0925c5a91e74f7", "waiver": "1", "baseline": "1", "snapshot": "2"}, "counts": {"new": 1, "infos": 0, "waived": 1, "blockers": 2, "warnings": 0}, "summary": "2 blockers, 1 waived.", "verdict": "blocked"}', 2);
INSERT INTO public."SetUse" VALUES (1, 1, '7e73fc7ab90a402e6aa3a71f6b1dd27a', 'exports', 'librocfft.so.0', NULL);
INSERT INTO public."SetUse" VALUES (2, 1, 'ea68b8831acbcf26c6ef82e35dbf280a', 'imports', 'librocfft.so.0', NULL);
INSERT INTO public."SetUse" VALUES (3, 1, '9a6165c89355500b0cd555a851c73a85', 'kernels', 'librocfft.so.0', 'gfx803');
INSERT INTO public."SetUse" VALUES (4, 1, '9a6165c89355500b0cd555a851c73a85', 'kernels', 'librocfft.so.0', 'gfx900');
INSERT INTO public."SetUse" VALUES (5, 1, 'ea68b8831acbcf26c6ef82e35dbf280a', 'documents', 'rocfft', NULL);
INSERT INTO public."SetUse" VALUES (6, 2, 'cc65b5693381fd98a65b03e6faa27b98', 'exports', 'librocfft.so.0', NULL);
INSERT INTO public."SetUse" VALUES (7, 2, 'ea68b8831acbcf26c6ef82e35dbf280a', 'imports', 'librocfft.so.0', NULL);
INSERT INTO public."SetUse" VALUES (8, 2, '9a6165c89355500b0cd555a851c73a85', 'kernels', 'librocfft.so.0', 'gfx900');
INSERT INTO public."SetUse" VALUES (9, 2, 'ea68b8831acbcf26c6ef82e35dbf280a', 'documents', 'rocfft', NULL);
INSERT INTO public."Snapshot" VALUES (1, 1, '2026-12-25 14:30:49.713+00', false, false, '{"rebuilds": [], "unreadable": [], "exportLists": []}');
INSERT INTO public."Snapshot" VALUES (2, 2, '2026-12-25 14:30:49.954+00', false, false, '{"rebuilds": [], "unreadable": [], "exportLists": []}');
INSERT INTO public."SnapshotBuild" VALUES (1, 1, 'manual', false);
INSERT INTO public."SnapshotBuild" VALUES (2, 2, 'manual', false);
INSERT INTO public."VerdictEntry" VALUES (1, 1, 1, '2026-12-25 14:30:49.713+00', 'ready', 0, 0, 0, 'snapshot');
INSERT INTO public."VerdictEntry" VALUES (2, 2, 2, '2026-12-25 14:30:49.954+00', 'blocked', 2, 0, 0, 'snapshot');
INSERT INTO public."VerdictEntry" VALUES (3, 1, 1, '2026-12-25 14:30:50.033+00', 'blocked', 1, 0, 0, 'policy');
INSERT INTO public."VerdictEntry" VALUES (4, 2, 2, '2026-12-25 14:30:50.06+00', 'blocked', 3, 0, 0, 'policy');
INSERT INTO public."VerdictEntry" VALUES (5, 2, 2, '2026-12-25 14:30:50.113+00', 'blocked', 2, 0, 1, 'waiver');
INSERT INTO public."Waiver" VALUES (1, 2, 'target-lost:rocfft:x86_64:librocfft', '{"items": [], "symbols": [], "targets": ["gfx803"], "severity": "blocker"}', 'Dropped upstream', 'release team', 'ci', '2026-12-25 14:30:50.083+00', '2999-01-01 00:00:00+00', NULL, NULL, NULL);
INSERT INTO public._prisma_migrations VALUES ('799c3091-8d00-42a4-90d8-7c4bb1564c21', '2e7508e312e8e84dd9c1d7590ea8734440201139b910fec94bb351bfa57c5b0a', '2026-12-25 14:30:49.243334+00', '20261225130425_initial', NULL, NULL, '2026-12-25 14:30:49.243334+00', 1);
INSERT INTO public._prisma_migrations VALUES ('b14b2173-a4fe-4cca-9e2f-dd97691496bc', 'cfd6c95e28f4a06915787bc3a7997ac893b4bf1d2c2bc8c0a0544088fa0e3273', '2026-12-25 14:30:49.308754+00', '20261225131011_pulls', NULL, NULL, '2026-12-25 14:30:49.308754+00', 1);
SELECT pg_catalog.setval('public."Assessment_id_seq"', 4, true);
SELECT pg_catalog.setval('public."Build_id_seq"', 2, true);
SELECT pg_catalog.setval('public."Distro_id_seq"', 2, true);
SELECT pg_catalog.setval('public."Event_id_seq"', 11, true);
SELECT pg_catalog.setval('public."Name_id_seq"', 3, true);
SELECT pg_catalog.setval('public."Release_id_seq"', 2, true);
SELECT pg_catalog.setval('public."SetUse_id_seq"', 9, true);
SELECT pg_catalog.setval('public."Snapshot_id_seq"', 2, true);
SELECT pg_catalog.setval('public."Token_id_seq"', 1, false);
SELECT pg_catalog.setval('public."VerdictEntry_id_seq"', 5, true);
SELECT pg_catalog.setval('public."Waiver_id_seq"', 1, true);
ALTER TABLE ONLY public."Assessment"
    ADD CONSTRAINT "Assessment_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Build"
    ADD CONSTRAINT "Build_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Distro"
    ADD CONSTRAINT "Distro_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Drift"
    ADD CONSTRAINT "Drift_pkey" PRIMARY KEY ("assessmentId");
ALTER TABLE ONLY public."Event"
    ADD CONSTRAINT "Event_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."FactSet"
    ADD CONSTRAINT "FactSet_pkey" PRIMARY KEY (hash);
ALTER TABLE ONLY public."Instance"
    ADD CONSTRAINT "Instance_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Library"
    ADD CONSTRAINT "Library_pkey" PRIMARY KEY ("buildId", "position");
ALTER TABLE ONLY public."NameList"
    ADD CONSTRAINT "NameList_pkey" PRIMARY KEY (hash);
ALTER TABLE ONLY public."Name"
    ADD CONSTRAINT "Name_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."PullState"
    ADD CONSTRAINT "PullState_pkey" PRIMARY KEY (name);
ALTER TABLE ONLY public."Release"
    ADD CONSTRAINT "Release_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."ScanRecord"
    ADD CONSTRAINT "ScanRecord_pkey" PRIMARY KEY (key, scanner);
ALTER TABLE ONLY public."SetUse"
    ADD CONSTRAINT "SetUse_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."SnapshotBuild"
    ADD CONSTRAINT "SnapshotBuild_pkey" PRIMARY KEY ("snapshotId", "buildId", source);
ALTER TABLE ONLY public."Snapshot"
    ADD CONSTRAINT "Snapshot_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Source"
    ADD CONSTRAINT "Source_pkey" PRIMARY KEY (name);
ALTER TABLE ONLY public."Token"
    ADD CONSTRAINT "Token_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."VerdictEntry"
    ADD CONSTRAINT "VerdictEntry_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Waiver"
    ADD CONSTRAINT "Waiver_pkey" PRIMARY KEY (id);
ALTER TABLE ONLY public."Webhook"
    ADD CONSTRAINT "Webhook_pkey" PRIMARY KEY (name);
ALTER TABLE ONLY public._prisma_migrations
    ADD CONSTRAINT _prisma_migrations_pkey PRIMARY KEY (id);
CREATE INDEX "Assessment_baselineId_idx" ON public."Assessment" USING btree ("baselineId");
CREATE UNIQUE INDEX "Assessment_key_key" ON public."Assessment" USING btree (key);
CREATE INDEX "Assessment_snapshotId_idx" ON public."Assessment" USING btree ("snapshotId");
CREATE INDEX "Build_component_idx" ON public."Build" USING btree (component);
CREATE UNIQUE INDEX "Build_hash_scanner_key" ON public."Build" USING btree (hash, scanner);
CREATE INDEX "Build_name_idx" ON public."Build" USING btree (name);
CREATE UNIQUE INDEX "Distro_name_key" ON public."Distro" USING btree (name);
CREATE INDEX "Event_distro_release_id_idx" ON public."Event" USING btree (distro, release, id);
CREATE INDEX "FactSet_namesHash_idx" ON public."FactSet" USING btree ("namesHash");
CREATE INDEX "NameList_nameIds_idx" ON public."NameList" USING gin ("nameIds");
CREATE UNIQUE INDEX "Name_digest_key" ON public."Name" USING btree (digest);
CREATE INDEX "Name_search_idx" ON public."Name" USING gin (search public.gin_trgm_ops);
CREATE UNIQUE INDEX "Release_currentId_key" ON public."Release" USING btree ("currentId");
CREATE UNIQUE INDEX "Release_distroId_name_key" ON public."Release" USING btree ("distroId", name);
CREATE INDEX "ScanRecord_retryFor_idx" ON public."ScanRecord" USING btree ("retryFor");
CREATE INDEX "SetUse_buildId_idx" ON public."SetUse" USING btree ("buildId");
CREATE INDEX "SetUse_setHash_idx" ON public."SetUse" USING btree ("setHash");
CREATE INDEX "SnapshotBuild_buildId_idx" ON public."SnapshotBuild" USING btree ("buildId");
CREATE INDEX "Snapshot_releaseId_id_idx" ON public."Snapshot" USING btree ("releaseId", id);
CREATE UNIQUE INDEX "Token_hash_key" ON public."Token" USING btree (hash);
CREATE INDEX "VerdictEntry_releaseId_id_idx" ON public."VerdictEntry" USING btree ("releaseId", id);
CREATE INDEX "VerdictEntry_snapshotId_idx" ON public."VerdictEntry" USING btree ("snapshotId");
CREATE INDEX "Waiver_releaseId_idx" ON public."Waiver" USING btree ("releaseId");
ALTER TABLE ONLY public."Assessment"
    ADD CONSTRAINT "Assessment_baselineId_fkey" FOREIGN KEY ("baselineId") REFERENCES public."Snapshot"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."Assessment"
    ADD CONSTRAINT "Assessment_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES public."Snapshot"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."Drift"
    ADD CONSTRAINT "Drift_assessmentId_fkey" FOREIGN KEY ("assessmentId") REFERENCES public."Assessment"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."FactSet"
    ADD CONSTRAINT "FactSet_namesHash_fkey" FOREIGN KEY ("namesHash") REFERENCES public."NameList"(hash) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."Library"
    ADD CONSTRAINT "Library_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES public."Build"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."PullState"
    ADD CONSTRAINT "PullState_name_fkey" FOREIGN KEY (name) REFERENCES public."Source"(name) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."Release"
    ADD CONSTRAINT "Release_currentId_fkey" FOREIGN KEY ("currentId") REFERENCES public."Snapshot"(id) ON UPDATE CASCADE ON DELETE SET NULL;
ALTER TABLE ONLY public."Release"
    ADD CONSTRAINT "Release_distroId_fkey" FOREIGN KEY ("distroId") REFERENCES public."Distro"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."SetUse"
    ADD CONSTRAINT "SetUse_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES public."Build"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."SetUse"
    ADD CONSTRAINT "SetUse_setHash_fkey" FOREIGN KEY ("setHash") REFERENCES public."FactSet"(hash) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."SnapshotBuild"
    ADD CONSTRAINT "SnapshotBuild_buildId_fkey" FOREIGN KEY ("buildId") REFERENCES public."Build"(id) ON UPDATE CASCADE ON DELETE RESTRICT;
ALTER TABLE ONLY public."SnapshotBuild"
    ADD CONSTRAINT "SnapshotBuild_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES public."Snapshot"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."Snapshot"
    ADD CONSTRAINT "Snapshot_releaseId_fkey" FOREIGN KEY ("releaseId") REFERENCES public."Release"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."VerdictEntry"
    ADD CONSTRAINT "VerdictEntry_releaseId_fkey" FOREIGN KEY ("releaseId") REFERENCES public."Release"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."VerdictEntry"
    ADD CONSTRAINT "VerdictEntry_snapshotId_fkey" FOREIGN KEY ("snapshotId") REFERENCES public."Snapshot"(id) ON UPDATE CASCADE ON DELETE CASCADE;
ALTER TABLE ONLY public."Waiver"
    ADD CONSTRAINT "Waiver_releaseId_fkey" FOREIGN KEY ("releaseId") REFERENCES public."Release"(id) ON UPDATE CASCADE ON DELETE CASCADE;
