/* Embeds the file CONTENTS as the array SYMBOL, with a NUL after it. The build defines both. */
  .section .rodata
  .balign 16
  .global SYMBOL
  .hidden SYMBOL
SYMBOL:
  .incbin CONTENTS
  .byte 0

  .section .note.GNU-stack, "", %progbits
