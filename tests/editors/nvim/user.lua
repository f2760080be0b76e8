-- Simulates the user: records messages and answers prompts.
local M = {}

---@type string[]
M.messages = {}
---@type string[]
M.prompts = {}
---@type string[]
local answers = {}

---@diagnostic disable-next-line: duplicate-set-field
vim.notify = function(message)
  table.insert(M.messages, message)
end

---@diagnostic disable-next-line: duplicate-set-field
vim.ui.select = function(items, options, choose)
  table.insert(M.prompts, options.prompt)
  local wanted = table.remove(answers, 1)
  choose(wanted and vim.iter(items):find(function(item)
    return options.format_item(item):find(wanted, 1, true)
  end))
end

---@type string?
local typed

---@diagnostic disable-next-line: duplicate-set-field
vim.ui.input = function(_, enter)
  enter(typed)
  typed = nil
end

---@param text string The answer to the next `vim.ui.input`.
function M.will_type(text)
  typed = text
end

---Picks the entries with these texts in the coming prompts. Other prompts are cancelled.
---@param ... string
function M.will_pick(...)
  vim.list_extend(answers, { ... })
end

---@param what string
---@param condition fun(): any
function M.wait_for(what, condition)
  local met = vim.wait(30000, function()
    return condition() and true or false
  end, 20)
  assert(met, ('waited in vain for %s\n%s'):format(what, vim.inspect({ messages = M.messages, prompts = M.prompts })))
end

---@param text string
function M.wait_for_message(text)
  M.wait_for(text, function()
    return table.concat(M.messages, '\n'):find(text, 1, true)
  end)
  M.messages = {}
end

---@param id string
---@return vim.Diagnostic?
function M.diagnostic(id)
  return vim.iter(vim.diagnostic.get(0)):find(function(diagnostic)
    return diagnostic.user_data.lsp.data.id == id
  end)
end

---Opens a file, and puts the cursor on a finding in it.
---@param path string
---@param id string
function M.go_to(path, id)
  vim.cmd.drop(path)
  M.wait_for(id, function()
    return M.diagnostic(id)
  end)
  local diagnostic = assert(M.diagnostic(id))
  vim.api.nvim_win_set_cursor(0, { diagnostic.lnum + 1, diagnostic.col })
end

---@param title string
---@param ... string Answers to the questions that follow.
function M.code_action(title, ...)
  M.will_pick(title, ...)
  vim.lsp.buf.code_action()
end

---@param name? string|integer The current buffer by default.
---@return string
function M.text_of(name)
  local buffer = vim.fn.bufnr(name or '%')
  return buffer > 0 and table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, true), '\n') or ''
end

---@param count integer The number of diagnostics in the current buffer.
function M.wait_for_count(count)
  M.wait_for(count .. ' diagnostics', function()
    return #vim.diagnostic.get(0) == count
  end)
end

---@param part string
function M.wait_for_diff(part)
  M.wait_for('a diff with ' .. part, function()
    return M.text_of('fixwright://preview'):find(part, 1, true)
  end)
end

---@param line string A command line.
---@return string[]
function M.complete(line)
  return vim.fn.getcompletion(line, 'cmdline')
end

return M
