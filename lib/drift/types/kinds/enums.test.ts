import { testKinds } from '@/test/support/type-kinds'

testKinds([
  ['an enum that travels as an int', 'breaks', 'enum $e { $A, «|$N,» $B }; void $f(int);'],
  ['an enum of an inner namespace', 'quiet', 'namespace $n::detail { enum E { A, «|N,» B }; }'],
  ['an invalid value at the end', 'quiet', 'enum $e { $FMT_A, $FMT_B, «|$FMT_C,» $FMT_INVALID }; void $f($e);'],
  [
    'an invalid status at the end',
    'breaks',
    'enum $e { $STATUS_OK, $STATUS_BUSY, «|$STATUS_LATE,» $STATUS_INVALID }; $e $f();',
  ],
  [
    'the union of more enumerators',
    'quiet',
    'enum $e { $F_A = 1, $F_B = 2, «|$F_C = 4,» $F_ALL = «3|7» }; extern "C" int $f($e);',
  ],
  ['an enum of limits', 'quiet', 'enum $limits { $MAX_NODES = «64|128», $MAX_LINKS = 4 }; extern "C" int $f(int);'],
  [
    'an invalid value that moved to the front',
    'quiet',
    'enum $e { $PARTITION_CPX = 1, $PARTITION_SPX, $PARTITION_INVALID = «3|0» }; extern "C" int $f($e);',
  ],
  [
    "a tracer's IDs that were given out",
    'quiet',
    'enum $id { $ID_NONE, $ID_open«|R0000», $ID_read, «|$ID_open,» $ID_close = «$ID_NONE|4» };',
    'amd_detail/hip_prof_str.h',
  ],
  [
    "a tracer's IDs that moved",
    'breaks',
    'enum $id { $ID_NONE, «|$ID_new,» $ID_open, $ID_read };',
    'amd_detail/hip_prof_str.h',
  ],
  [
    'a count of the unknown',
    'quiet',
    'enum $e { $F_A, $F_B, «|$F_C,» $F_UNKNOWN_COUNT, $F_U32 = 0x7fffffff }; int $f($e);',
  ],
  ['a value that went to an unlike name', 'doubt', 'enum $e { $PLAIN, «$PACKED|$SPARSE», $TILED }; int $f($e);'],
  [
    'a value that went to one of a new pair',
    'breaks',
    'typedef enum { $N_VMFAULT = 1, $N_RESET = 2, «$N_RING_HANG|$N_MIGRATE_START» = 3«|, $N_MIGRATE_END = 4» } $e; int $f($e);',
  ],
  [
    'a value that went to what a comment describes otherwise',
    'breaks',
    'enum $e { $T_EDGE, //!< At the edge of the die\n«$T_VRAM, //!< The memory chips|$T_PLX, //!< The PCIe switch»\n}; int $f($e);',
  ],
  [
    'the same, with comments before the names',
    'breaks',
    'enum $e {\n/** Rows follow each other. */\n$F_PLAIN,\n«/** Two values share a word. */\n$F_PACKED|/** Zeros are left out. */\n$F_SPARSE»,\n$F_TILED }; int $f($e);',
  ],
  [
    'a new name under the same comment',
    'source',
    'enum $e { $T_EDGE, //!< At the edge of the die\n«$T_JUNCTION|$T_HOTSPOT», //!< The hottest sensor\n}; int $f($e);',
  ],
  [
    'a new name whose comment gives the old',
    'doubt',
    'enum $e { $T_EDGE, //!< At the edge of the die\n«$T_JUNCTION, //!< The hottest sensor|$T_HOTSPOT, //!< Formerly $T_JUNCTION»\n}; int $f($e);',
  ],
  [
    'an error that was renamed into a family',
    'doubt',
    'enum $e { $S_OK, «$S_BAD_ARG|$S_INVALID_VALUE, $S_INVALID_HANDLE» }; int $f($e);',
  ],
  [
    'an answer that is documented to be wider',
    'breaks',
    'enum $e {\n/** The clock. The type of this\n * attribute is «uint32_t|uint64_t». */\n$I_CLOCK }; int $get_info($e, void*);',
  ],
  [
    'an answer whose documented length grew',
    'breaks',
    '#define $NAME_SIZE «32|64»\nenum $e {\n/** The type of this attribute is char[$NAME_SIZE]. */\n$I_CLOCK }; int $get_info($e, void*);',
  ],
  [
    'an answer that is documented with another sign',
    'quiet',
    'enum $e {\n/** The type of this attribute is «int|uint32_t». */\n$I_CLOCK }; int $get_info($e, void*);',
  ],
  [
    'a deprecated value that went to an unlike name',
    'breaks',
    'enum $e { $PLAIN,\n«$PACKED // Deprecated.|$SPARSE»\n};',
  ],
  ['a value that went to another width', 'breaks', 'enum $e { $INT8, «$FP16|$FP32», $BOOL }; int $f($e);'],
  [
    'a value that went to another spelling',
    'source',
    'enum $e { $RED, «$GREY, $NO_MEM|$GRAY, $NO_MEMORY» }; int $f($e);',
  ],
  [
    'an enumerator retired to another value',
    'breaks',
    'enum $e { $PLAIN, «$PACKED|$SPARSE, $PACKED_LEGACY = 9» }; int $f($e);',
  ],
  [
    'enumerators with a new prefix',
    'source',
    'enum $e { «$SPX, $DPX, $CPX|$MODE_SPX, $MODE_DPX, $MODE_CPX» }; int $f($e);',
  ],
  [
    'enumerators with a new prefix and order',
    'breaks',
    'enum $e { «$CPX, $SPX, $DPX|$MODE_SPX, $MODE_DPX, $MODE_CPX» }; int $f($e);',
  ],
  ['a marker for more codes', 'quiet', 'enum $e { $Success, $ErrorBusy, «|$ErrorLate,» $ErrorTbd }; $e $f();'],
  [
    'an enumerator that forces a width',
    'quiet',
    'enum $e { $A, $FORCE_UINT32 = «0x7fffffff|0xffffffff» }; void $f($e);',
  ],
  ['a flag that sounds like one', 'breaks', 'enum $e { $MEM_LOCAL = 1, $MEM_FORCE_32BIT = «2|4» }; void $f($e);'],
  ['a lone dummy', 'quiet', 'enum $e { $NumOps_dummy = «4|5» };'],
])
