"use client";

export function Notices() {
  return null;
}
